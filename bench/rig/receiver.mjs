import { execFileSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { request } from "undici";
import { defer, findProgram, launch, makeFolder } from "./processes.mjs";
import { freePort } from "./test-support.mjs";
import { waitUntil } from "./timing.mjs";

export const SLOW_MS = 200;
const SIGNATURE = /(v1,[\w+/]{43}=|(v1|sha256)=[\da-f]{64})$/;
const CERTIFICATE_REQUEST = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1
  -subj /CN=bench -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem`;

// Plain nginx can neither sleep nor remember. So /slow/ uses the delay of a refused password, and
// /flaky/ a rate limit by id, which lets only an id's first request through to the 503.
const config = ({ port, statusPort, syslogPort }) => `
  daemon off;
  master_process off;
  pid nginx.pid;
  worker_rlimit_nofile 16384;
  events { worker_connections 16384; }
  http {
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    client_max_body_size 0;
    keepalive_requests 100000000;
    keepalive_timeout 300 300;
    log_format delivery '$status $request_time $content_length '
      '$uri$http_webhook_id$http_x_suparse_delivery_id$http_pdfscribe_event_id'
      '$http_x_github_delivery $http_x_hub_signature_256'
      '$http_webhook_signature$http_x_suparse_signature$http_pdfscribe_signature';
    log_format arrival '$http_webhook_id';
    limit_req_zone $http_webhook_id zone=seen:64m rate=1r/m;
    split_clients $http_webhook_id $answers_at_once { 25% 0; * 1; }
    server {
      listen 127.0.0.1:${port} ssl backlog=4096;
      ssl_protocols TLSv1.2 TLSv1.3;
      ssl_certificate cert.pem;
      ssl_certificate_key key.pem;
      access_log deliveries.log delivery buffer=256k flush=50ms;
      location / { return 204; }
      location @accept { return 204; }
      location /timed/ {
        access_log deliveries.log delivery buffer=256k flush=50ms;
        access_log syslog:server=127.0.0.1:${syslogPort} arrival;
        return 204;
      }
      location /slow/ {
        auth_basic slow; auth_basic_user_file /dev/null; auth_delay ${SLOW_MS}ms;
        error_page 401 = @accept;
      }
      location /flaky/ {
        if ($answers_at_once) { return 204; }
        limit_req zone=seen; limit_req_status 418; limit_req_log_level info;
        error_page 418 = @accept;
        try_files /none =503;
      }
    }
    server {
      listen 127.0.0.1:${statusPort};
      access_log off;
      stub_status;
    }
  }`;

/** nginx logs whole milliseconds, so it announces each arrival by datagram and we take the time. */
async function listenForArrivals(arrivals) {
  const socket = createSocket({ type: "udp4", recvBufferSize: 2 ** 22 }, (line) => {
    const id = line.toString().split(" ").at(-1);
    if (!arrivals.has(id)) arrivals.set(id, performance.now());
  });
  await once(socket.bind(0, "127.0.0.1"), "listening");
  defer(() => socket.close());
  return socket.address().port;
}

/** nginx over TLS. The first segment of a path chooses its manner: hooks, timed, slow or flaky. */
export async function startReceiver() {
  const folder = makeFolder();
  const log = join(folder, "deliveries.log");
  execFileSync("openssl", CERTIFICATE_REQUEST.split(/\s+/), { cwd: folder, stdio: "pipe" });
  const arrivals = new Map();
  const [port, statusPort] = await Promise.all([freePort(), freePort()]);
  const syslogPort = await listenForArrivals(arrivals);
  writeFileSync(join(folder, "nginx.conf"), config({ port, statusPort, syslogPort }));
  const flags = ["-p", folder, "-c", "nginx.conf", "-e", "stderr"];
  const nginx = launch(findProgram("nginx", { isService: true }), flags, {
    log: join(folder, "nginx.log"),
  });

  let [polls, audited] = [0, 0];
  async function count() {
    const { body } = await request(`http://127.0.0.1:${statusPort}/`);
    return Number((await body.text()).match(/\d+ \d+ (\d+)/)[1]) - ++polls;
  }
  await waitUntil("nginx to start", async () => {
    nginx.assertRunning("nginx");
    return (await count().catch(() => null)) !== null;
  });

  /** Takes the requests since the last call, as `{ status, seconds, bytes, id, isSigned }`. */
  async function takeLog() {
    const total = await count();
    let lines;
    await waitUntil("nginx's log", () => {
      lines = readFileSync(log, "latin1").split("\n").slice(0, -1);
      return audited + lines.length >= total;
    });
    audited += lines.length;
    truncateSync(log);
    return lines.map((line) => {
      const [status, seconds, bytes, id, signature] = line.split(" ");
      const isSigned = SIGNATURE.test(signature.replace(/-+$/, ""));
      return { status: +status, seconds: +seconds, bytes: +bytes, id, isSigned };
    });
  }

  return {
    origin: `https://127.0.0.1:${port}`,
    certificate: join(folder, "cert.pem"),
    arrivals,
    takeLog,

    /** Waits until this many requests have come since the last audit. */
    until: (expected, seconds) =>
      waitUntil(`${expected} deliveries`, async () => (await count()) >= audited + expected, {
        seconds,
      }),

    /** Checks what came since the last audit, so that a repeat or a stub cannot pass for a delivery. */
    async audit(expected, { leastBytes = 1, leastSeconds = 0 } = {}) {
      const requests = await takeLog();
      const whole = requests.filter(
        ({ status, seconds, bytes, isSigned }) =>
          status === 204 && isSigned && bytes >= leastBytes && seconds >= leastSeconds,
      );
      const { size } = new Set(whole.map(({ id }) => id));
      if (size === expected) return requests.length;
      throw new Error(`Expected ${expected} distinct, signed, whole deliveries, and got ${size}.`);
    },
  };
}

/** A receiver that reads every request and never answers. */
export async function startBlackHole() {
  const sockets = new Set();
  const server = createServer((socket) => {
    sockets.add(socket.resume());
    socket.on("error", () => {}).on("close", () => sockets.delete(socket));
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  defer(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    untilHolding: (count) => waitUntil(`${count} requests to hang`, () => sockets.size >= count),
  };
}
