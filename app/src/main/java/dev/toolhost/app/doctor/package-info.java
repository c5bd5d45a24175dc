/** Checks an installation and a project's settings, and says how to fix what is wrong. */
@NullMarked
package dev.toolhost.app.doctor;

import org.jspecify.annotations.NullMarked;
