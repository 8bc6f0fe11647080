"""The proposal file, as JSON Lines and as a spreadsheet."""
