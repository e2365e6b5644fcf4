import { defineConfig } from "vite";
import { recipesModule } from "./recipes-module.js";

export default defineConfig({
  // Relative, so that the console works under any path of a reverse proxy.
  base: "./",
  logLevel: "warn",
  resolve: { tsconfigPaths: true },
  plugins: [recipesModule()],
  build: {
    outDir: "../dist/console",
    emptyOutDir: true,
    license: { fileName: "licenses.txt" },
    // One small sheet, so that its order does not depend on which page came first.
    cssCodeSplit: false,
    // A test holds the first page to its budget, by compressed size.
    chunkSizeWarningLimit: 800,
    reportCompressedSize: false,
    rolldownOptions: {
      // Libraries mark modules "use client" for server rendering, which the console does not do.
      onLog: (level, log, report) => log.code !== "MODULE_LEVEL_DIRECTIVE" && report(level, log),
    },
  },
});
