import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

/** A program that tests need, and the packages that hold it. */
export interface Program {
  /** The name of its executable. */
  command: string;
  debian: string;
  /** Left out if conda-forge has no such package. */
  conda?: string;
  /** Debian's package would start a service, so it is only unpacked. It must need no other. */
  isService?: boolean;
  /** Where to look before the PATH. */
  folders?: () => string[];
}

const CONDA_PREFIXES = fileURLToPath(new URL("../../node_modules/.cache/conda", import.meta.url));
const UNPACKED = fileURLToPath(new URL("../../node_modules/.cache/debian", import.meta.url));

function search(command: string, first: string[] = []) {
  const path = (process.env.PATH ?? "").split(delimiter);
  return [...first, ...path, "/usr/sbin"].map((folder) => join(folder, command)).find(existsSync);
}

function find({ command, folders }: Program) {
  return search(command, [
    ...(folders?.() ?? []),
    ...["bin", "sbin"].flatMap((bin) => [
      join(CONDA_PREFIXES, command, bin),
      join(UNPACKED, command, "usr", bin),
    ]),
  ]);
}

function run(command: string, ...args: string[]) {
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  execFileSync(command, args, { env, stdio: ["ignore", "ignore", "inherit"] });
}

/** Runs none of the package's scripts. */
function unpack({ command, debian }: Program) {
  mkdirSync(UNPACKED, { recursive: true });
  const cwd = mkdtempSync(join(UNPACKED, "partial-"));
  execFileSync("apt-get", ["-o", "APT::Sandbox::User=root", "download", debian], { cwd });
  execFileSync("dpkg-deb", ["--extract", ...readdirSync(cwd), "files"], { cwd });
  renameSync(join(cwd, "files"), join(UNPACKED, command));
  rmSync(cwd, { recursive: true });
}

/** False if this machine offers no way to install it. */
function install(program: Program) {
  const { command, debian, conda, isService } = program;
  if (process.getuid?.() === 0 && search("apt-get")) {
    console.warn(`Installing Debian's ${debian} for the tests.`);
    // Test files run side by side, so another may be installing, and apt does not wait for its lists.
    const inTurn = ["/var/lib/apt/lists", "apt-get", "-o", "DPkg::Lock::Timeout=600"];
    run("flock", ...inTurn, "update");
    if (isService) unpack(program);
    else run("flock", ...inTurn, "install", "-y", "--no-install-recommends", debian);
    return true;
  }
  if (!conda || !search("micromamba")) return false;
  console.warn(`Installing conda-forge's ${conda} for the tests.`);
  const prefix = join(CONDA_PREFIXES, command);
  run(
    "micromamba",
    "create",
    "-y",
    "-p",
    prefix,
    "--override-channels",
    "-c",
    "conda-forge",
    conda,
  );
  return true;
}

/**
 * The path of a program, which is installed if it is missing. Where it cannot be, this says so and
 * gives undefined, and the caller skips its tests. In CI it throws instead.
 */
export function findOrInstall(program: Program): string | undefined {
  const found = find(program);
  if (found) return found;
  const { command, debian, conda } = program;
  if (install(program)) {
    const installed = find(program);
    if (!installed) throw new Error(`${command} is still missing after it was installed.`);
    return installed;
  }
  const remedy = `Install it (Debian: apt-get install ${debian})${conda ? ", or put micromamba on the PATH" : ""}.`;
  if (process.env.CI) throw new Error(`${command} is missing, and CI skips no test. ${remedy}`);
  console.warn(`Skipping the tests that need ${command}, which is missing. ${remedy}`);
  return undefined;
}
