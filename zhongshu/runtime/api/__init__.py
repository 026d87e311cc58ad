"""The methods of the Zhongshu object, one file an area."""
