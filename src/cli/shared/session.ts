import { SetupError } from "../../base/setup-error.js";
import { Waybill, type WaybillError } from "../../client/index.js";
import { Output } from "./output.js";

export interface SharedFlags {
  url: string;
  key?: string;
  tenant?: string;
  json?: boolean;
}

/** Few, so that a server which is not there is reported within a second. */
const RETRIES = 2;

/** What a command that calls the API works with. */
export class Session {
  readonly output: Output;
  readonly #key: string | undefined;
  #client: Waybill | undefined;

  constructor(private readonly flags: SharedFlags) {
    this.output = new Output(flags.json ?? false);
    this.#key = (flags.key ?? process.env.WAYBILL_OPERATOR_KEY)?.trim();
  }

  get hasKey(): boolean {
    return this.#key !== undefined;
  }

  get waybill(): Waybill {
    const key = this.#key;
    if (!key) throw new SetupError("No API key is set. Give --key, or set WAYBILL_KEY.");
    if (/[^!-~]/.test(key)) {
      throw new SetupError("The API key holds a space or another stray character. Copy it again.");
    }
    this.#client ??= new Waybill({ url: this.flags.url, key, retries: RETRIES });
    return this.#client;
  }

  /** Asks without the key, so that another server never sees it. */
  async reachesWaybill(): Promise<boolean> {
    const stranger = new Waybill({ url: this.flags.url, retries: 0 });
    return stranger.console.me().then(
      () => false,
      (error: WaybillError) => error.code === "unauthorized" && error.requestId !== null,
    );
  }

  /** The tenant that was named, or else the key's own, which a platform key lacks. */
  async optionalTenant(): Promise<string | null> {
    return this.flags.tenant ?? (await this.waybill.console.me()).tenant_id;
  }

  async tenant(): Promise<string> {
    const tenant = await this.optionalTenant();
    if (tenant !== null) return tenant;
    throw new SetupError("Say which tenant, with --tenant or WAYBILL_TENANT.");
  }
}
