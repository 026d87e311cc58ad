"""What Slack and Feishu share: taking messages in, routing them out, and staying connected."""
