// The package ships its TypeScript as it is. Every entry point imports this first, so that it can be loaded.
import { register as registerCommonJs } from 'tsx/cjs/api';
import { register } from 'tsx/esm/api';

register();
// A user's own .ts scenario or client is CommonJS unless their package says otherwise.
registerCommonJs();
