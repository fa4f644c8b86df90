"""How documents get into a collection, and how it is rebuilt: the stages of every job."""
