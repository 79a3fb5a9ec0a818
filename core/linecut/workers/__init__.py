"""Where work on files is done: in processes that can be killed, here or on a cluster."""
