#pragma once

#include "protocol/base/result.h"
#include "protocol/wire/frontend.h"

#include <QScrollArea>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QStandardItemModel;
class QVBoxLayout;

namespace Tusk {

class ResultCache;

/// A value, a type and NULL for each `$n`. Hidden while there is none. Object names: "value1", "type1", "null1".
class ParameterPanel : public QScrollArea
{
    Q_OBJECT

public:
    static constexpr int MostParameters = 100;

    explicit ParameterPanel(ResultCache &cache, QWidget *parent = nullptr);

    /// Values stay when their row is hidden.
    void setCount(int count);
    /// Fails, once, for a value that was never filled in, so that it is not sent as empty text by oversight.
    Result<QList<Frontend::Parameter>> parametersFor(const QString &sql);

private:
    struct Fields
    {
        QWidget *row;
        QLineEdit *value;
        QComboBox *type;
        QCheckBox *isNull;
        bool isSeen = false;
    };

    void addRow();
    void loadTypes();

    ResultCache &m_cache;
    QStandardItemModel *m_types;
    QVBoxLayout *m_column;
    QList<Fields> m_rows;
};

} // namespace Tusk
