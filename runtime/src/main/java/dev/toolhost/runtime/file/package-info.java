/** Saves files so that a failure loses nothing, and keeps private ones private. */
@NullMarked
package dev.toolhost.runtime.file;

import org.jspecify.annotations.NullMarked;
