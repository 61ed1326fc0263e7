// @ts-check
// Serves the built page on localhost, opens it in the Chromium that the argument names, and looks at the canvas.

import assert from "node:assert";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

const TYPES = new Map([
  ["/index.html", "text/html"],
  ["/pkg/hlsl_browser.js", "text/javascript"],
  ["/pkg/hlsl_browser_bg.wasm", "application/wasm"],
]);

// SwiftShader is Chromium's own Vulkan on the CPU, so the test needs no GPU.
const FLAGS = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  "--use-webgpu-adapter=swiftshader",
  "--disable-quic",
];

const PATIENCE_MS = 180_000;

/**
 * Counts the pixels of each kind that the scene has once it is moving.
 * @param {Buffer} screenshot
 */
function census(screenshot) {
  const { width, height, data } = PNG.sync.read(screenshot);
  const counts = { black: 0, orange: 0, blue: 0, moved: 0 };
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const [red, green, blue] = data.subarray(4 * (y * width + x));
      const isBlack = red + green + blue === 0;
      counts.black += Number(isBlack);
      counts.orange += Number(red > 60 && red > blue);
      counts.blue += Number(blue > 60 && blue > red);
      // The spokes start in the upper right and the lower left, so only the compute shader brings any here.
      counts.moved += Number(!isBlack && x >= 60 && x < 260 && y >= 20 && y < 150);
    }
  }
  return counts;
}

const server = createServer(({ url = "" }, response) => {
  const type = TYPES.get(url);
  if (type) response.setHeader("Content-Type", type).end(readFileSync(new URL(`..${url}`, import.meta.url)));
  else response.writeHead(url === "/favicon.ico" ? 204 : 404).end();
});
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

const browser = await chromium.launch({ executablePath: process.argv[2], args: FLAGS });
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  /** @type {string[]} */
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  // WebGPU reports a bad shader or call as a warning.
  page.on("console", (message) => ["warning", "error"].includes(message.type()) && complaints.push(message.text()));
  await page.goto(`http://127.0.0.1:${port}/index.html`);

  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const counts = census(await page.locator("canvas").screenshot({ path: "pkg/particles.png" }));
    assert.deepEqual(complaints, []);
    if (Object.values(counts).every((count) => count > 2000)) {
      console.log(`Chromium ${browser.version()} drew the particles:`, counts);
      break;
    }
    assert(Date.now() < deadline, `the canvas shows no moving particles: ${JSON.stringify(counts)}`);
  }
} finally {
  await browser.close();
  server.close();
}
