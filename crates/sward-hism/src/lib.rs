//! Cluster trees over instances: build, cull and query.
