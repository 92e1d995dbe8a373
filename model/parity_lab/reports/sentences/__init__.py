"""The sentences that pages, documents and commands share. Each is made from the figures shown beside it."""
