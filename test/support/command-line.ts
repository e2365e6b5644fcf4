import { expect } from "vitest";
import { EXECUTABLE, runWaybill, startProgram } from "./executable.js";
import { type ServiceOptions, startService } from "./service.js";

/** A real server with the tenant `acme`, and the built command, pointed at it by its variables. */
export async function startCommandLine(options?: ServiceOptions) {
  const service = await startService(options);
  const tenant = await service.api.newTenant("acme");
  const variables = {
    WAYBILL_URL: service.api.url,
    WAYBILL_KEY: service.api.key,
    WAYBILL_TENANT: "acme",
  };
  const run = (...args: string[]) => runWaybill(args, variables);
  return {
    service,
    api: service.api,
    tenant,
    variables,
    run,
    /** What a command that must succeed prints with `--json`. */
    async json(...args: string[]) {
      const { code, stdout, stderr } = await run(...args, "--json");
      expect(code, stderr).toBe(0);
      return JSON.parse(stdout);
    },
    start: (...args: string[]) => startProgram(process.execPath, [EXECUTABLE, ...args], variables),
  };
}

export function failure(message: RegExp | string, code = 1) {
  return { code, stdout: "", stderr: expect.stringMatching(message) };
}
