provider: Example Ltd
service: Example Assistant
