"""One module for each stage of a job, or for the few that share one purpose."""
