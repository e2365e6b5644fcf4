/** Each has its target ratio on each store, and what its load changes from `single`. */
export const SCENARIOS = {
  single: { about: "One 1 KB event a request", sqlite: 2, postgres: 1.5, shape: {} },
  fanout: {
    about: "Ten endpoints a tenant",
    sqlite: 2.5,
    postgres: 2,
    shape: { endpoints: 10, connections: 64 },
  },
  batch: {
    about: "100 events a request",
    sqlite: 2,
    postgres: 2,
    shape: { batchSize: 100, connections: 16 },
  },
  large: {
    about: "100 KB events",
    sqlite: 2,
    postgres: 1,
    shape: { bytes: 102_400, connections: 32 },
  },
  latency: {
    about: "p99 from publish to receipt at 200/s",
    sqlite: 1,
    postgres: 1,
    shape: { manner: "timed", connections: 16 },
  },
};
