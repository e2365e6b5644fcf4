import { Resolver as DnsClient } from "node:dns/promises";
import { readFileSync } from "node:fs";
import { type Clock, SECOND } from "../base/clock.js";
import { withoutFinalDot } from "./addresses.js";
import { namesToTry, parseHosts, parseSearchRules, type SearchRules } from "./dns-files.js";
import { errorCode } from "./failure.js";

export interface Resolver {
  /** Every address of a name. Rejects with an error whose `code` says why there is none. */
  resolve(name: string): Promise<string[]>;
  close?(): void;
}

export interface DnsSources {
  hostsFile: string;
  resolvConf: string;
  /** In place of the system's name servers. */
  servers?: string[];
}

const SYSTEM_SOURCES: DnsSources = {
  hostsFile:
    process.platform === "win32"
      ? `${process.env.SystemRoot}\\System32\\drivers\\etc\\hosts`
      : "/etc/hosts",
  resolvConf: "/etc/resolv.conf",
};
const QUERY_OPTIONS = { timeout: 2 * SECOND, tries: 2 };
const REREAD_FILES_MS = 5 * SECOND;
/** Some name servers never answer an AAAA query. */
const IPV6_GRACE_MS = 100;

interface Files {
  readAt: number;
  hosts: Map<string, string[]>;
  search: SearchRules;
}

/** Resolves on the event loop. `dns.lookup` would let two slow names hold up all the others. */
export class SystemResolver implements Resolver {
  readonly #lookups = new Map<string, { client: DnsClient; addresses: Promise<string[]> }>();
  #files: Files | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly sources: DnsSources = SYSTEM_SOURCES,
  ) {}

  async resolve(name: string): Promise<string[]> {
    const { hosts, search } = this.#currentFiles();
    const known = hosts.get(withoutFinalDot(name)) ?? this.#lookups.get(name)?.addresses;
    if (known) return known;
    // A client for each lookup has its own source port, and no memory of other names' timeouts.
    const client = new DnsClient(QUERY_OPTIONS);
    if (this.sources.servers) client.setServers(this.sources.servers);
    const addresses = this.#search(client, namesToTry(name, search));
    this.#lookups.set(name, { client, addresses });
    try {
      return await addresses;
    } finally {
      this.#lookups.delete(name);
      client.cancel();
    }
  }

  close(): void {
    for (const { client } of this.#lookups.values()) client.cancel();
  }

  async #search(client: DnsClient, [name = "", ...others]: string[]): Promise<string[]> {
    try {
      return await this.#query(client, name);
    } catch (error) {
      const tryNext = ["ENOTFOUND", "ENODATA", "ESERVFAIL"].includes(errorCode(error));
      if (tryNext && others.length > 0) return this.#search(client, others);
      throw error;
    }
  }

  async #query(client: DnsClient, name: string): Promise<string[]> {
    const ipv6 = client.resolve6(name).catch((): string[] => []);
    try {
      return [...(await client.resolve4(name)), ...(await this.#withinGrace(ipv6))];
    } catch (error) {
      const addresses = await ipv6;
      if (addresses.length === 0) throw error;
      return addresses;
    }
  }

  #withinGrace(addresses: Promise<string[]>): Promise<string[]> {
    return new Promise((resolve) => {
      const timer = this.clock.after(IPV6_GRACE_MS, () => resolve([]));
      addresses.then(resolve).finally(() => timer.cancel());
    });
  }

  #currentFiles(): Files {
    const now = this.clock.now();
    if (this.#files === undefined || Math.abs(now - this.#files.readAt) >= REREAD_FILES_MS) {
      this.#files = {
        readAt: now,
        hosts: parseHosts(readIfPresent(this.sources.hostsFile)),
        search: parseSearchRules(readIfPresent(this.sources.resolvConf)),
      };
    }
    return this.#files;
  }
}

function readIfPresent(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
