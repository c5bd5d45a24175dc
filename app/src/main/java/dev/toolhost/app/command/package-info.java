/** The subcommands that do one thing and exit. */
@NullMarked
package dev.toolhost.app.command;

import org.jspecify.annotations.NullMarked;
