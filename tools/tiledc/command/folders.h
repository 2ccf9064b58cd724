/* A folder as an input. */
#ifndef TILEDC_FOLDERS_H
#define TILEDC_FOLDERS_H

#include "command/options.h"

/* Replaces each folder among the inputs with the maps and worlds below it. */
void expand_folders(options *asked);

#endif
