#pragma once

#include "core/query/run_log.h"

#include <QPlainTextEdit>

namespace Tusk {

/// Command tags, notices, notifications and errors, in the order that they came.
class MessageLog : public QPlainTextEdit
{
    Q_OBJECT

public:
    explicit MessageLog(QWidget *parent = nullptr);

    void append(const QList<ConsoleMessage> &messages);
};

} // namespace Tusk
