"""One collection as a process sees it: its state, its stored models, its view and its categories."""
