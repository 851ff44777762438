import type { Command } from 'commander';
import type { NetworkOptions } from '../crawl/network.ts';
import { withNetworkOptions } from './network-options.ts';

const HELP = `
A file is read with no network. A domain is visited as a crawl would visit it, and needs --contact.
The exit code is 1 when there are no verdicts: the site could not be read, or the file is not a robots.txt.

Examples:
  census check public/robots.txt
  census check example.com --contact https://example.org/bot/ --json`;

export function checkCommand(program: Command): Command {
  const command = program
    .command('check')
    .description('show one site’s verdicts with the deciding lines, its signals and its likely mistakes')
    .argument('<domain | file>', 'a robots.txt on this computer, or a domain or address to fetch it from')
    .option('--json', 'print the result as JSON');
  return withNetworkOptions(command)
    .addHelpText('after', HELP)
    .action(async (target: string, options: NetworkOptions & { json?: boolean; data?: string }) => {
      const { check } = await import('./check/run.ts');
      await check(target, options);
    });
}
