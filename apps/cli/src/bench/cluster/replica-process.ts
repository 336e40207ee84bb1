// The CLI, in a process that ends with the benchmark that forked it.
import '../../main';

process.once('disconnect', () => process.exit(0));
process.channel?.unref();
