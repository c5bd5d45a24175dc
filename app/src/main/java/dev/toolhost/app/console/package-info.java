/**
 * A command's surroundings: its folder, environment and streams, which need not be this process's.
 */
@NullMarked
package dev.toolhost.app.console;

import org.jspecify.annotations.NullMarked;
