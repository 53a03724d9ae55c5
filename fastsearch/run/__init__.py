"""The engines, the choice among them, and the pipeline that every job runs through."""
