"""The search engines. All give the same answer; `choose` picks one."""
