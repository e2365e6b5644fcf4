import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["src/**/*.test.ts", "test/**/*.test.ts"],
    globalSetup: ["test/support/global-setup.ts"],
    // Only a guard against a hang: no test asserts how long something takes.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
