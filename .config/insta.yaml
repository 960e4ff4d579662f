behavior:
  # A new problem or fixture records its snapshot on its first run. A changed one still fails.
  update: "unseen"
