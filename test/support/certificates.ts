import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isIP } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Fits the options of `https.createServer`. */
export interface Identity {
  key: string;
  cert: string;
}

const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "::1"];
const NEW_KEY = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes";
const CONFIG = `
[req]
distinguished_name = subject
[subject]
[authority]
basicConstraints = critical, CA:true
keyUsage = critical, keyCertSign
[ca]
default_ca = issuing
[issuing]
database = index.txt
serial = serial.txt
new_certs_dir = .
default_md = sha256
policy = policy
unique_subject = no
[policy]
commonName = supplied
`;

/** A throwaway certificate authority, made with the `openssl` command. */
export class TestAuthority {
  readonly #folder = mkdtempSync(join(tmpdir(), "waybill-ca-"));
  /** The authority's certificate as a file, for `NODE_EXTRA_CA_CERTS`. */
  readonly caFile = join(this.#folder, "ca.pem");
  /** The authority's certificate as PEM text. */
  readonly ca: string;

  constructor() {
    this.#write("openssl.cnf", CONFIG);
    this.#write("index.txt", "");
    this.#write("serial.txt", "01\n");
    this.#openssl(
      `req -config openssl.cnf -x509 -extensions authority ${NEW_KEY} -days 3650`,
      "-subj /CN=waybill-test-authority -keyout ca.key -out ca.pem",
    );
    this.ca = this.#read("ca.pem");
  }

  /** A good certificate for these names and addresses. */
  issue(names = LOOPBACK_NAMES): Identity {
    return this.#sign(names, "-cert ca.pem -keyfile ca.key -days 365");
  }

  expired(names = LOOPBACK_NAMES): Identity {
    const dates = "-startdate 20200101000000Z -enddate 20200201000000Z";
    return this.#sign(names, `-cert ca.pem -keyfile ca.key ${dates}`);
  }

  selfSigned(names = LOOPBACK_NAMES): Identity {
    return this.#sign(names, "-selfsign -keyfile leaf.key -days 365");
  }

  wrongName(): Identity {
    return this.issue(["elsewhere.test"]);
  }

  remove() {
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #sign(names: string[], signing: string): Identity {
    const alternatives = names.map((name) => `${isIP(name) ? "IP" : "DNS"}:${name}`);
    this.#write("leaf.ext", `subjectAltName = ${alternatives.join(", ")}\n`);
    this.#openssl(
      `req -config openssl.cnf -new ${NEW_KEY}`,
      "-subj /CN=waybill-test-receiver -keyout leaf.key -out leaf.csr",
    );
    this.#openssl(
      `ca -config openssl.cnf -batch -notext ${signing}`,
      "-extfile leaf.ext -in leaf.csr -out leaf.pem",
    );
    return { key: this.#read("leaf.key"), cert: this.#read("leaf.pem") };
  }

  #openssl(...words: string[]) {
    execFileSync("openssl", words.join(" ").split(" "), { cwd: this.#folder, stdio: "pipe" });
  }

  #write(name: string, text: string) {
    writeFileSync(join(this.#folder, name), text);
  }

  #read(name: string) {
    return readFileSync(join(this.#folder, name), "utf8");
  }
}
