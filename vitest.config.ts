import { defineConfig } from "vitest/config";

// Only a guard against a hang: no test asserts how long something takes.
const timeouts = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    globalSetup: ["test/support/global-setup.ts"],
    projects: [
      {
        test: {
          ...timeouts,
          name: "main",
          include: ["src/**/*.test.ts", "console/**/*.test.ts", "test/**/*.test.ts"],
        },
      },
      {
        // The API suite again, with every service on PostgreSQL.
        test: {
          ...timeouts,
          name: "postgres",
          include: ["test/api/**/*.test.ts"],
          provide: { servicesOnPostgres: true },
          setupFiles: ["test/support/skip-without-postgres.ts"],
        },
      },
    ],
  },
});
