"""A simulated owner with recurring tasks, who drives Zhongshu through its public API."""
