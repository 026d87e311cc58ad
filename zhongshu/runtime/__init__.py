"""The Zhongshu object, and the loops that fire timers and drain the outbox."""
