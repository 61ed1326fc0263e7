#include "../blur.comp"
