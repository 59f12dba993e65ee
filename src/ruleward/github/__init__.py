"""The GitHub Action: the event, the API client and publishing."""
