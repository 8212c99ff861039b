"""What every feature stands on: file storage, disks, email and a database field."""
