"""Running the service: accounts, jobs, schedules, settings and backups."""
