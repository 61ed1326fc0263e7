#include "one.comp"
