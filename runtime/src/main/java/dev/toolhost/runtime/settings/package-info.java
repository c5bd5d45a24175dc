/** Finds, reads, merges and edits settings files, and keeps track of which projects are trusted. */
@NullMarked
package dev.toolhost.runtime.settings;

import org.jspecify.annotations.NullMarked;
