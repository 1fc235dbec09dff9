rules:
  unpinned-uses:
    config:
      policies:
        # An example cannot hold the hash of the release that it is part of.
        signal-verdict/signal-verdict: ref-pin
        "*": hash-pin
