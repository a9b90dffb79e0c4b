"""What the local and the hosted text2image apps share."""
