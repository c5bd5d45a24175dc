/** Derives the manual page and the shells' completion scripts from the command line's own model. */
@NullMarked
package dev.toolhost.app.manual;

import org.jspecify.annotations.NullMarked;
