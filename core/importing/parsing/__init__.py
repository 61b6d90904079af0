"""What the formats share: numbers, times and zones from text, and safe steps into JSON and XML."""
