import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';

const executablePath = [
  process.env.TIDEGAUGE_BROWSER,
  '/usr/bin/chromium',
  '/usr/bin/chromium-browser',
  '/usr/bin/google-chrome',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
].find((path) => path && existsSync(path));

/** For `skipIf`. In CI a missing browser fails the tests instead. */
export const lacksChromium = !executablePath && process.env.TIDEGAUGE_REQUIRE_BROWSER !== '1';
if (lacksChromium) {
  process.stderr.write(
    'Skipped the tests in Chromium, as none was found. Set TIDEGAUGE_BROWSER to its path.\n',
  );
}

export function launchChromium() {
  if (!executablePath) throw new Error('TIDEGAUGE_REQUIRE_BROWSER is set, but no Chromium was found.');
  return chromium.launch({ executablePath });
}
