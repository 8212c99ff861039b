"""What every feature stands on: file storage, email and a database field."""
