"""Why a bot loses: a contest's results, split by seat and by facts. See docs/bot-author.md."""
