"""The subsets that views describe: indexed, attached, or in memory."""
