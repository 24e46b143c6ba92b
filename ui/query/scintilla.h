#pragma once

// QScintilla's headers use the keywords that QT_NO_KEYWORDS takes away.
#include <QObject>

#define signals Q_SIGNALS
#define slots Q_SLOTS
#include <Qsci/qscilexercustom.h>
#include <Qsci/qsciscintilla.h>
#undef signals
#undef slots
