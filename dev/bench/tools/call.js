// The other end of `callOf`. It loads TypeScript as the command does, so that the same code is measured.
import { load } from '../../../runner/loader/load.js';

// Through `exit`, so that this process stops the ones that it has started.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

const [module, argument] = process.argv.slice(2);
const result = await (await load(new URL(module))).default(JSON.parse(argument));
process.stdout.write(JSON.stringify(result), () => process.exit());
