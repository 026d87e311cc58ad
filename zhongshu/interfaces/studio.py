"""The graph that `langgraph.json` names. The server brings its own checkpointer."""

from zhongshu.runtime.zhongshu import Zhongshu

graph = Zhongshu().graph()
