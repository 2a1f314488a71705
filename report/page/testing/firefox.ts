import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'firefox-esr'))
  .find((path) => existsSync(path));

/** For `skipIf`. In CI a missing browser fails the test instead. */
export const lacksFirefox = !executablePath && process.env.TIDEGAUGE_REQUIRE_BROWSER !== '1';
if (lacksFirefox) process.stderr.write('Skipped the test in Firefox, as firefox-esr is not on the PATH.\n');

/** Over WebDriver BiDi, since Playwright drives only its own build. */
export async function launchFirefox(downloadFolder) {
  if (!executablePath) throw new Error('TIDEGAUGE_REQUIRE_BROWSER is set, but firefox-esr was not found.');
  const { launch } = await import('puppeteer-core');
  return launch({
    browser: 'firefox',
    executablePath,
    timeout: 100_000,
    extraPrefsFirefox: {
      'browser.download.folderList': 2,
      'browser.download.dir': downloadFolder,
      'browser.download.alwaysOpenPanel': false,
      // The page needs no network, so the browser looks up no name and checks no connection.
      'network.dns.disabled': true,
      'network.proxy.type': 0,
      'network.trr.mode': 5,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
    },
  });
}
